'use client';

import { useQuery } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { SKILL_MD } from '@/lib/format/issues.ts';
import { fileQuery, fileUrl } from '../api/catalog.ts';
import { path } from '../api/http.ts';
import { ProcedureFrame, type ProcedureProps } from '../procedure/procedure-frame.tsx';
import { buttonClass } from '../ui/button.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { useUrlState } from '../ui/use-url-state.ts';
import { Code } from './code.tsx';
import { FileBrowser, NotText } from './file-browser.tsx';
import { firstLine } from './first-line.ts';

const DownloadLink = ({ href, children }: { href: string; children: string }) => (
  <a href={href} download className={buttonClass({ variant: 'quiet', small: true })}>
    <Download /> {children}
  </a>
);

function Source({ info }: ProcedureProps) {
  const [{ file = SKILL_MD }, setUrl] = useUrlState<'file'>();
  const content = useQuery(fileQuery(info.id, file));
  return (
    <FileBrowser
      files={info.files}
      current={file}
      onOpen={(opened) => setUrl({ file: opened })}
      actions={
        <>
          <DownloadLink href={fileUrl(info.id, file)}>This file</DownloadLink>
          <DownloadLink href={path`/catalog/${info.id}/files?archive=tar`}>All files</DownloadLink>
        </>
      }
    >
      <Loaded query={content}>
        {(text) => (text === null ? <NotText /> : <Code path={file} text={text} line={firstLine(file, text)} />)}
      </Loaded>
    </FileBrowser>
  );
}

export const SourceScreen = () => <ProcedureFrame screen={Source} />;
