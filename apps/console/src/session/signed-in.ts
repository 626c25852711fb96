import { createContext, use } from 'react';
import type { Config } from '../config.js';
import type { Person } from './person.js';
import type { Session } from './session.js';

export interface SignedIn {
  config: Config;
  session: Session;
  person: Person;
}

export const SignedInContext = createContext<SignedIn | null>(null);

/** For any view: none is shown until somebody has signed in. */
export function useSignedIn(): SignedIn {
  const signedIn = use(SignedInContext);
  if (!signedIn) throw new Error('Expected to be inside the signed-in part of the console.');
  return signedIn;
}
