import usual from './jest.config.js';

/** The suites that restart whole stacks, sit through outages or search many seeds. */
export default { ...usual, testMatch: ['**/*.long.test.ts'], testPathIgnorePatterns: [] };
