// The export writes the first screen here, in each language but English.

/** @type {Record<string, string>} */
export const firstScreens = {};
