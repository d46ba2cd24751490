// Formats that are recognised only to say how to convert them.

const withFiji = 'Convert it to OME-TIFF with Fiji or bfconvert';

export const wholeSlide =
  'it is a whole-slide file. Export the region that you need as OME-TIFF, for instance with QuPath';

/** A pattern for the first bytes, one character each, or for the name, and the reason to give. */
const formats: { start?: RegExp; name?: RegExp; reason: string }[] = [
  { start: /^ZISRAWFILE/, reason: `it is a Zeiss CZI file. ${withFiji}` },
  { start: /^\xda\xce\xbe\n/, name: /\.nd2$/i, reason: `it is a Nikon ND2 file. ${withFiji}` },
  { start: /^p\0\0\0.{4}\*/s, reason: `it is a Leica LIF file. ${withFiji}` },
  { start: /^OLYMPUSRAWFORMAT/, name: /\.(oib|oif)$/i, reason: `it is an Olympus file. ${withFiji}` },
  { name: /\.(mrxs|vsi|isyntax|vms|vmu)$/i, reason: wholeSlide },
  { start: /^.{128}DICM/s, reason: `it is a DICOM file. ${withFiji}` },
  { start: /^SIMPLE {2}=/, reason: `it is a FITS file. ${withFiji}` },
  { start: /^\0{3}\fjP {2}/, reason: 'it is a JPEG 2000 picture. Save it as TIFF or PNG' },
  { start: /^.{4}ftyp(hei[cx]|mif1)/s, reason: 'it is a HEIF picture. Save it as TIFF or PNG' },
  { start: /^\x89HDF/, reason: 'it is an HDF5 file. Save its array as npy or TIFF' },
  {
    start: /^(fLaC|OggS|FORM.{4}AIF|ID3[\cB-\cD])/s,
    reason: 'it is sound in another format than WAV. Export it as WAV',
  },
  {
    start: /^\xd0\xcf\cQ\xe0/,
    reason: 'it is an old Excel workbook, or an instrument file in the same container. Export it as xlsx or CSV',
  },
  { start: /^%PDF-/, reason: 'it is a PDF document. Export its pictures as TIFF or PNG' },
];

export const unsupportedReason = (head: string, fileName: string): string | undefined =>
  formats.find(({ start, name }) => start?.test(head) || name?.test(fileName))?.reason;
