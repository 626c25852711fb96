export { Sandbox, ScriptError, type SandboxLimits } from './sandbox.js';
