package io.leasewatch.cli.onboard;

import io.leasewatch.core.UserError;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;

/** Where onboard writes. People edit the templates there, so a file that differs is replaced only when they say so. */
record OutputDirectory(Path directory, boolean force) {
    void write(Map<String, String> files) {
        try {
            for (Map.Entry<String, String> file : files.entrySet()) {
                Path path = directory.resolve(file.getKey());
                if (!force
                        && Files.exists(path)
                        && !Arrays.equals(
                                Files.readAllBytes(path), file.getValue().getBytes(StandardCharsets.UTF_8))) {
                    throw new UserError(path + " exists and differs; replace it with --force, or choose another --out");
                }
            }
            Files.createDirectories(directory);
            for (Map.Entry<String, String> file : files.entrySet()) {
                Files.writeString(directory.resolve(file.getKey()), file.getValue());
            }
        } catch (IOException e) {
            throw new UserError(
                    "can't write in " + directory + "; choose a directory that you may write to with --out");
        }
    }
}
