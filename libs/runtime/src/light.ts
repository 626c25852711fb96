// What every command needs. Importing it from here keeps zod, which is slow to load, out of a command's start.
export { positiveWholeNumber, wholeNumber } from './arguments.js';
export { packageRoot, packageVersion } from './package-root.js';
