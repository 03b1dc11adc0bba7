export { Outage } from '../core/errors.ts';
export type { Model } from '../llm/model.ts';
export type { Action } from './runtime/action.ts';
export { checkEnvironment, checkMember } from './runtime/conformance.ts';
export type { Environment, Score, Workspace } from './runtime/environment.ts';
export { defineAction, defineEnvironment } from './runtime/environment.ts';
export type { SessionEvent } from './runtime/events.ts';
export type { Member, MemberFactory, Notification, Seat, View } from './runtime/member.ts';
