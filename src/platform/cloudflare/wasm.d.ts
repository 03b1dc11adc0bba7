/** Wrangler bundles such an import as a compiled module. */
declare module '*.wasm' {
  const compiled: object;
  export default compiled;
}
