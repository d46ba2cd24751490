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
  interface Decoder {
    getEncodedBuffer(length: number): Uint8Array;
    decode(): void;
    getDecodedBuffer(): Uint8Array;
    delete(): void;
  }
  const factory: import('./webassembly.ts').Factory<{ J2KDecoder: new () => Decoder }>;
  export default factory;
}
