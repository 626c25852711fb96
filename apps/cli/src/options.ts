/** The options that every command takes. */
export interface CommonOptions {
  data: string;
  json?: boolean;
  /** Which of the options that only a local stack has were given, and not left to their defaults. */
  named: ('as' | 'data')[];
}

/** Those of a command that calls the system as somebody. */
export interface UserOptions extends CommonOptions {
  as: string;
}
