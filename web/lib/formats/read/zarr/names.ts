/** Whether a file describes a group or an array of a Zarr. */
export const isZarrHeader = (path: string): boolean => /(^|\/)(\.zattrs|\.zarray|zarr\.json)$/.test(path);
