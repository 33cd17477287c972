export const STYLE = `
:root { color-scheme: light dark; --page: #fff; --panel: #f4f5f7; --ink: #1b1f24; --soft: #59636e; --rule: #d8dde3;
  --project: #2f6fdd; --global: #c96a12; --local: #178a6b; --parent: #8a56d6; --plugin: #c2418c; --managed: #6b7785;
  --error: #c62828; --warning: #96600a; --info: #2f6fdd }
@media (prefers-color-scheme: dark) { :root { --page: #12161c; --panel: #1b212a; --ink: #e6eaef; --soft: #9aa5b1;
  --rule: #303945; --project: #6ba1f8; --global: #f0a04b; --local: #43c59e; --parent: #b48cf2; --plugin: #ec7fbb;
  --managed: #98a4b3; --error: #ff8080; --warning: #e8b64c; --info: #6ba1f8 } }
* { box-sizing: border-box }
body { max-width: 68rem; margin: 0 auto; padding: 1.5rem; background: var(--page); color: var(--ink);
  font: 15px/1.45 system-ui, sans-serif; font-variant-numeric: tabular-nums; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 1.5rem } h2 { margin: 1.6rem 0 .6rem; font-size: 1.05rem } p { margin: .2rem 0 }
small, .soft { color: var(--soft) } code { font: .88em ui-monospace, monospace }
.figures { display: flex; flex-wrap: wrap; gap: .75rem; margin-top: 1rem }
.figures p { flex: 1 1 9rem; margin: 0; padding: .6rem .9rem; border-radius: 8px; background: var(--panel); color: var(--soft) }
.figures b { display: block; color: var(--ink); font-size: 1.5rem }
.chart { display: grid; grid-template-columns: minmax(6rem, 17rem) minmax(5rem, 1fr) max-content; gap: .3rem .75rem; align-items: center }
.chart > span:nth-child(3n+1) { overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
.chart > span:nth-child(3n), .number { text-align: right; white-space: nowrap }
.bar { display: flex; height: 1rem; min-width: 2px; overflow: hidden; border-radius: 3px }
.bar i { box-shadow: inset -1px 0 var(--page) } .bar i:last-child { box-shadow: none }
${['project', 'global', 'local', 'parent', 'plugin', 'managed'].map((layer) => `.${layer} { background: var(--${layer}) }`).join(' ')}
ul { margin: 0; padding: 0; list-style: none }
li { margin: .4rem 0; padding: .45rem .8rem; border-left: 4px solid var(--tone); border-radius: 4px; background: var(--panel) }
li > b { color: var(--tone) }
.error { --tone: var(--error) } .warning { --tone: var(--warning) } .info { --tone: var(--info) }
.scroll { overflow-x: auto } table { width: 100%; min-width: 44rem; border-collapse: collapse }
th, td { padding: .35rem .6rem; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top }
th, td.word { white-space: nowrap } td:first-child { width: 30% } tr.none { color: var(--soft) }
th button { padding: 0; border: 0; background: none; color: inherit; font: inherit; cursor: pointer }
th[aria-sort=ascending] button::after { content: " \\2191" } th[aria-sort=descending] button::after { content: " \\2193" }
`;

export const SCRIPT = `
const headers = [...document.querySelectorAll('th')];
for (const [column, header] of headers.entries()) header.addEventListener('click', () => {
  const isNumber = header.classList.contains('number');
  const descending = header.ariaSort ? header.ariaSort === 'ascending' : isNumber;
  for (const other of headers) other.ariaSort = null;
  header.ariaSort = descending ? 'descending' : 'ascending';
  const key = (row) => row.cells[column].dataset.value ?? row.cells[column].textContent;
  const compare = (a, b) => (isNumber ? key(a) - key(b) : key(a).localeCompare(key(b), 'en', { numeric: true }));
  const body = document.querySelector('tbody');
  body.append(...[...body.rows].sort((a, b) => (descending ? compare(b, a) : compare(a, b))));
});
`;
