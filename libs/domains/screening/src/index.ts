export { indexEntries } from './lists/lists-in-force.js';
export type { Matcher } from './matching/matcher.js';
export { screening, screeningSchema } from './screening.js';
export { screeningSettings, type ScreeningSettings } from './settings.js';
