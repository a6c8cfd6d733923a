package io.leasewatch.cli.adopt;

import io.leasewatch.core.UserError;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * A file that adopt may change.
 *
 * @param real the path with its links followed
 */
record TextFile(Path path, Path real, Charset charset, String text) {
    static final int MOST_BYTES = 1 << 20;

    /** The Agent reads its configuration as UTF-8. */
    static TextFile configuration(Path path) {
        return read(path, StandardCharsets.UTF_8);
    }

    /** A template may be in any encoding, so each byte is read as one character and written back as it was. */
    static TextFile template(Path path) {
        return read(path, StandardCharsets.ISO_8859_1);
    }

    private static TextFile read(Path path, Charset charset) {
        try (InputStream in = Files.newInputStream(path)) {
            byte[] bytes = in.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw new UserError(path + " is over 1 MiB; split it");
            }
            String text = charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            return new TextFile(path, path.toRealPath(), charset, text);
        } catch (CharacterCodingException e) {
            throw new UserError(path + " is not UTF-8, which the Agent needs; save it as UTF-8");
        } catch (NoSuchFileException e) {
            throw new UserError("there is no file " + path + "; check the path");
        } catch (IOException e) {
            throw new UserError(path + " can't be read; give a file that you may read");
        }
    }
}
