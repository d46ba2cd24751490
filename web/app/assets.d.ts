declare module '*.css';

/** Where the site keeps the library's workers and module. The single file has none. build/site.go sets it. */
declare const LIBRARY_FOLDER: string | undefined;
