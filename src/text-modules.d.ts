// The bundler inlines these files as strings.
declare module '*.wgsl' {
  const text: string;
  export default text;
}
declare module '*.shader' {
  const text: string;
  export default text;
}
declare module '*.css' {
  const text: string;
  export default text;
}
declare module '*.cginc' {
  const text: string;
  export default text;
}
