// What other features may know of the library: what the manifests name, and where it is linked.

export { isPlainName } from '../fetch/offers.js';
export { builtIn } from './built.js';
export { asWarning } from './codes.js';
export { globalLayer, HOST, type Layer, layerAt, repositoryLayer } from './layer.js';
export { findItem, locateLibrary } from './library.js';
export { hasManifest, idOf, manifestPath, readManifests } from './manifest.js';
export { unlinkedIn } from './places.js';
export { findRepositories, type Repository } from './repositories.js';
