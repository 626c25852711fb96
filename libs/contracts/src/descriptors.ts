import { descriptors as ours } from './generated/countersign/descriptors.js';
import { descriptors as health } from './generated/health/descriptors.js';

/** Each proto that a service serves, as a FileDescriptorProto in base64. */
export const FILE_DESCRIPTORS = [...ours, ...health];
