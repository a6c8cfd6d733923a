package io.leasewatch.cli.adopt;

import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Words;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import picocli.CommandLine.Option;

/** Finds the file in the checkout that a stanza's {@code source}, a path in the container, stands for. */
public final class SourceMap {
    @Option(
            names = "--map",
            paramLabel = "DIR=LOCAL",
            description =
                    "Map a folder in the Agent's container to a local folder. Use it if the templates are not beside the"
                            + " configuration.")
    private Map<Path, Path> folders = new LinkedHashMap<>();

    Path find(String source, Path configuration) {
        Path inside;
        try {
            inside = Path.of(source).normalize();
        } catch (InvalidPathException e) {
            throw new UserError(
                    "the source " + Words.quote(source) + " is no path on this machine; use a UTF-8 locale");
        }
        return mapped(inside)
                .or(() -> beside(inside, configuration))
                .orElseThrow(() ->
                        new UserError("the source %s is not beside the configuration; say where it is with --map %s=DIR"
                                .formatted(
                                        Words.quote(source),
                                        inside.getParent() == null ? inside : inside.getParent())));
    }

    private Optional<Path> mapped(Path inside) {
        return folders.entrySet().stream()
                .filter(folder -> inside.startsWith(folder.getKey().normalize()))
                .max(Comparator.comparingInt(folder -> folder.getKey().getNameCount()))
                .map(folder ->
                        folder.getValue().resolve(folder.getKey().normalize().relativize(inside)));
    }

    /** The longest end of the path that names a file in the configuration's folder. */
    private static Optional<Path> beside(Path inside, Path configuration) {
        return IntStream.range(0, inside.getNameCount())
                .mapToObj(first -> configuration.resolveSibling(inside.subpath(first, inside.getNameCount())))
                .filter(Files::isRegularFile)
                .findFirst();
    }
}
