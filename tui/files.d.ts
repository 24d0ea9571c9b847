/** Imported `with { type: "file" }`: the path of a file that the build embeds. */
declare module "*.wasm" {
  const path: string;
  export default path;
}
