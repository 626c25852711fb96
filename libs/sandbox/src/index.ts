export { Sandbox, ScriptError, type SandboxLimits, type Script } from './sandbox.js';
