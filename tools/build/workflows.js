import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { fromRoot, libraries } from '../workspace.js';
import { sourcesOf } from './bundle.js';
import { writeAtomically } from './files.js';

/** Prebuilds a Temporal workflow bundle from source, so that a worker starts without running webpack. */
export default async function buildWorkflows(entryPoint, output) {
  const inputs = await sourcesOf(entryPoint);
  const { code } = await bundleWorkflowCode({
    workflowsPath: fromRoot(entryPoint),
    // Loaded and frozen once, not for each workflow. So workflow code keeps nothing in a module's variables.
    preloadModules: [fromRoot(entryPoint)],
    logger: new DefaultLogger('WARN'),
    webpackConfigHook: (config) => ({
      ...config,
      resolve: { ...config.resolve, alias: { ...config.resolve.alias, ...libraries } },
      // Or webpack would drop the preloading, as an unused import from a package that has no side effects.
      module: {
        ...config.module,
        rules: [...config.module.rules, { include: fromRoot(entryPoint), sideEffects: true }],
      },
    }),
  });
  writeAtomically(fromRoot(output), code);
  return { inputs, outputs: [output] };
}
