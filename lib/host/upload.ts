import type { SkillFile, SkillFolder } from '../format/files.ts';

/** A skill's file as JSON carries it. */
export interface UploadedFile {
  path: string;
  mode: number;
  bytes_b64: string;
}

export const uploadedFile = ({ path, mode, bytes }: SkillFile): UploadedFile => ({
  path,
  mode,
  bytes_b64: Buffer.from(bytes).toString('base64'),
});

export const uploadOf = ({
  files,
  directories = [],
}: SkillFolder): { files: UploadedFile[]; directories: string[] } => ({
  files: files.map(uploadedFile),
  directories: [...directories],
});

export const skillFile = ({ path, mode, bytes_b64 }: UploadedFile): SkillFile => ({
  path,
  mode,
  bytes: Buffer.from(bytes_b64, 'base64'),
});
