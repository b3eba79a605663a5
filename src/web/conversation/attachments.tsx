import { FileText } from "lucide-preact";
import { visible } from "../../shared/texts/file-lists.js";
import { sizeText } from "../../shared/texts/message-text.js";
import type { Message } from "../state/types.js";

export function Attachments({ message: { attachments = [] } }: { message: Message }) {
  return (
    <div class="attachments">
      {attachments.map((file) => (
        <a key={file.url} class="attachment" href={file.url} download={file.name}>
          {/\.(png|jpe?g|gif|webp)$/i.test(file.name) && <img src={file.url} alt="" loading="lazy" />}
          <span>
            <FileText />
            <b>{visible(file.name)}</b>
            <span class="muted">{sizeText(file)}</span>
          </span>
        </a>
      ))}
    </div>
  );
}
