import type { FilesPanel } from '../../leaderboard-ui/src/pages/live/panel.ts';
import { Delivered } from './panel/delivered.tsx';
import { unsavedFiles } from './panel/open-texts.ts';
import { FolderWorkspace } from './panel/workspace.tsx';
import './panel/folder.css';

export default { Workspace: FolderWorkspace, Delivered, unsavedTexts: unsavedFiles } satisfies FilesPanel;
