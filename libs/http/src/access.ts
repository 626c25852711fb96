import { requireAccess, type Access, type Caller, type TokenVerifier } from '@countersign/auth';
import {
  SetMetadata,
  createParamDecorator,
  type CanActivate,
  type CustomDecorator,
  type ExecutionContext,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { FastifyRequest } from 'fastify';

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

export class AccessGuard implements CanActivate {
  private readonly reflector = new Reflector();

  constructor(private readonly verifier: TokenVerifier) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const marked = [context.getHandler(), context.getClass()];
    const access = this.reflector.getAllAndOverride<Access | 'public' | undefined>(ACCESS, marked) ?? [];
    if (access === 'public') return true;

    const request = context.switchToHttp().getRequest<AuthenticatedRequest>();
    request.caller = await this.verifier.authenticate(request.headers.authorization);
    requireAccess(request.caller, access);
    return true;
  }
}
