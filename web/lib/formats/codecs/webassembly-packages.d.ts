declare module 'jpegxr' {
  interface JpegXr {
    decode(packed: Uint8Array): {
      width: number;
      height: number;
      pixelInfo: { bgr: boolean };
      bytes: Uint8Array<ArrayBuffer>;
    };
  }
  const factory: import('./webassembly.ts').Factory<JpegXr>;
  export default factory;
}

declare module '@cornerstonejs/codec-openjpeg/decodewasmjs' {
  const factory: import('./webassembly.ts').Factory<{ J2KDecoder: new () => import('./webassembly.ts').Decoder }>;
  export default factory;
}

declare module '@cornerstonejs/codec-libjpeg-turbo-8bit/decodewasmjs' {
  const factory: import('./webassembly.ts').Factory<{ JPEGDecoder: new () => import('./webassembly.ts').Decoder }>;
  export default factory;
}
