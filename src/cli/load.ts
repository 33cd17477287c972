// Node's compile cache holds only what V8 compiled while it loaded a file, and V8 leaves each function until its first
// call. So the CLI has its files compiled whole, and later runs need compile nothing.
import module from 'node:module';

let compileWhole: ((isOn: boolean) => void) | undefined;

/** V8's flags are the process's, so only the CLI calls this. Node 20 has no such cache, and its types do not know it. */
export function useCompileCache(): void {
  const { directory } = (module as { enableCompileCache?(): { directory?: string } }).enableCompileCache?.() ?? {};
  if (!directory) return;
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  compileWhole = (isOn) => setFlagsFromString(isOn ? '--no-lazy' : '--lazy');
}

/** Each file of the bundle starts with this call. With the flag still set, Node's own modules would miss their cache. */
export function afterCompiling(require: (id: string) => unknown): (id: string) => unknown {
  compileWhole?.(false);
  return (id) => {
    if (!id.startsWith('./') || id.startsWith('./large-')) return require(id);
    compileWhole?.(true);
    try {
      return require(id);
    } finally {
      compileWhole?.(false);
    }
  };
}
