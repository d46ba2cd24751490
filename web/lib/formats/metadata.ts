/** What a file says besides its samples. It is plain JSON. */
export type Metadata = Record<string, unknown>;
