/** Each is well above real use, and is enforced with an error that names it. */
export const LIMITS = {
  modelCharacters: 5_000_000,
  modelElements: 100_000,
  modelDepth: 64,
  expressionCharacters: 10_000,
  expressionDepth: 100,
  /** Of one variable, as JSON. */
  variableCharacters: 1_000_000,
  variableDepth: 64,
  /** Of a user or a group. */
  nameCharacters: 255,
  liveTokens: 10_000,
  /** How many elements one command may enter before every token waits. */
  stepsPerCommand: 10_000,
} as const;
