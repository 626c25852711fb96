import { requireAccess, type Access, type Caller, type TokenVerifier } from '@countersign/auth';
import {
  SetMetadata,
  createParamDecorator,
  type CanActivate,
  type CustomDecorator,
  type ExecutionContext,
} from '@nestjs/common';
import type { FastifyInstance, FastifyRequest } from 'fastify';

const ACCESS = 'countersign:access';

/** On a route or its controller: holders of any of these roles may call it. With no such mark, nobody may. */
export const Allow = (...roles: string[]): CustomDecorator => SetMetadata(ACCESS, roles);

/** Any valid token will do, because the use case decides. */
export const AllowSignedIn = (): CustomDecorator => SetMetadata(ACCESS, 'signed-in');

/** Needs no token: health checks and what the sign-in page needs. */
export const Public = (): CustomDecorator => SetMetadata(ACCESS, 'public');

type AuthenticatedRequest = FastifyRequest & { caller?: Caller };

export const CurrentCaller = createParamDecorator(
  (_data: unknown, context) => context.switchToHttp().getRequest<AuthenticatedRequest>().caller,
);

export function accessOf(handler: object, controller: object): Access | 'public' {
  return (Reflect.getMetadata(ACCESS, handler) ?? Reflect.getMetadata(ACCESS, controller) ?? []) as
    Access | 'public';
}

/** A guard runs once the body has been read, and a stranger must not be able to fill memory with bodies. */
export function authenticateBeforeBodies(fastify: FastifyInstance, verifier: TokenVerifier): void {
  fastify.addHook('preParsing', ({ headers }, _reply, _body, done) => {
    const hasBody = Number(headers['content-length']) > 0 || 'transfer-encoding' in headers;
    if (hasBody) verifier.authenticate(headers.authorization).then(() => done(), done);
    else done();
  });
}

export class AccessGuard implements CanActivate {
  constructor(private readonly verifier: TokenVerifier) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const access = accessOf(context.getHandler(), context.getClass());
    if (access === 'public') return true;

    const request = context.switchToHttp().getRequest<AuthenticatedRequest>();
    request.caller = await this.verifier.authenticate(request.headers.authorization);
    requireAccess(request.caller, access);
    return true;
  }
}
