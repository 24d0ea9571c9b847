/** Imported `with { type: "text" }`, so that the build embeds it. */
declare module "*.lua" {
  const text: string;
  export default text;
}
