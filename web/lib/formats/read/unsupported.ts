// Formats that are recognised only to say how to convert them.

export const withFiji = 'Convert it to OME-TIFF with Fiji or bfconvert';

export const wholeSlide =
  'it is a whole-slide file. Export the region that you need as OME-TIFF, for instance with QuPath';

/** A pattern for the first bytes, one character each, or for the name, and the reason to give. */
const formats: { start?: RegExp; name?: RegExp; reason: string }[] = [
  { start: /^OLYMPUSRAWFORMAT/, name: /\.oif$/i, reason: `it is an Olympus OIR or OIF file. ${withFiji}` },
  { name: /\.(xlef|xlif|lifext)$/i, reason: 'it is one part of a Leica project. Save the project as LIF in LAS X' },
  { name: /\.(mrxs|vsi|isyntax|vms|vmu)$/i, reason: wholeSlide },
  { start: /^.{128}DICM/s, reason: `it is a DICOM file. ${withFiji}` },
  { start: /^SIMPLE {2}=/, reason: `it is a FITS file. ${withFiji}` },
  { start: /^\0{3}\fjP {2}/, reason: `it is a JPEG 2000 picture, or an ND2 file of the oldest kind. ${withFiji}` },
  { start: /^.{4}ftyp(hei[cx]|mif1)/s, reason: 'it is a HEIF picture. Save it as TIFF or PNG' },
  { start: /^CDF[\cA\cB\cE]/, reason: 'it is a NetCDF-3 file. Convert it with nccopy -k nc4' },
  {
    start: /^(fLaC|OggS|FORM.{4}AIF|ID3[\cB-\cD])/s,
    reason: 'it is sound in another format than WAV. Export it as WAV',
  },
  { start: /^\cN\cC\cS\cA/, reason: 'it is an HDF4 file. Convert it with h4toh5' },
  { start: /^%PDF-/, reason: 'it is a PDF document. Export its pictures as TIFF or PNG' },
];

export const unsupportedReason = (head: string, fileName: string): string | undefined =>
  formats.find(({ start, name }) => start?.test(head) || name?.test(fileName))?.reason;
