// The decoder alone: the package's main module would also bundle the encoder.
declare module 'jpeg-js/lib/decoder.js' {
  export { decode as default } from 'jpeg-js';
}
