import { type Arena, defineKernels } from './arena.ts';

type SubjectKernels = typeof import('#dist/kernels/subject.js');

export type SubjectArena = Arena<SubjectKernels>;

export const openSubjectKernels = defineKernels<SubjectKernels>('subject');
