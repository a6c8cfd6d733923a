package io.leasewatch.cli.onboard;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.cli.task.Container;
import io.leasewatch.cli.task.Hook;
import io.leasewatch.cli.task.Wrapper;
import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Json;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Wraps the app's entry point, but only when both that entry point and a shell in the image are known. */
final class WrapperOptions {
    private static final String INSPECT = "docker inspect -f '{{json .Config.Entrypoint}} {{json .Config.Cmd}}' IMAGE";

    @Option(
            names = "--wrap",
            negatable = true,
            description =
                    "Start the app through leasewatch's wrapper script, which records the files that the app loads. It needs /bin/sh in the app's image. Implied by --env and --entry-point.")
    private @Nullable Boolean wrap;

    @Option(
            names = "--entry-point",
            paramLabel = "JSON",
            description = "The image's ENTRYPOINT, if the task definition sets none; [] if it has none.")
    private @Nullable String entryPoint;

    @Option(
            names = "--command",
            paramLabel = "JSON",
            description = "The image's CMD, if the task definition sets none; [] if it has none.")
    private @Nullable String command;

    /** Empty if the app is wrapped, or was not to be; else why it is not. */
    Optional<String> apply(Container app, List<String> envFiles) {
        if (Wrapper.of(app).isPresent()) {
            extend(app, envFiles);
            return Optional.empty();
        }
        if (Boolean.FALSE.equals(wrap)) {
            return envFiles.isEmpty()
                    ? Optional.empty()
                    : Optional.of(app.name() + " is not wrapped, so it must load " + String.join(" and ", envFiles)
                            + " itself.");
        }
        boolean known = !app.words("entryPoint").isEmpty();
        boolean asked = wrap != null || entryPoint != null || command != null || !envFiles.isEmpty();
        if (!asked && !(known && app.showsAShell() && app.oddVariables().isEmpty())) {
            String fix = known ? "--wrap" : "--entry-point and --command";
            return Optional.of(
                    app.name() + " is not wrapped, so leasewatch assumes that it loaded the first version of each file."
                            + (app.distroless() ? "" : " If its image has /bin/sh, run this again with " + fix + "."));
        }
        if (app.distroless()) {
            throw new UserError(app.name()
                    + " is distroless, and the wrapper needs /bin/sh; add --no-wrap, and have the app read the files");
        }
        if (known && (entryPoint != null || command != null)) {
            throw new UserError(app.name()
                    + " sets its own entryPoint, so the image's is not used; leave out --entry-point and --command");
        }
        List<String> wrapped = known ? app.words("entryPoint") : fromImage(app);
        app.setWords("entryPoint", new Wrapper(new Hook(app).copy(), envFiles, wrapped).words());
        return Optional.empty();
    }

    private void extend(Container app, List<String> envFiles) {
        if (Boolean.FALSE.equals(wrap)) {
            throw new UserError(
                    app.name() + " is wrapped already; leave out --no-wrap, or remove the hook from its entryPoint");
        }
        Optional<Wrapper> inEntryPoint = Wrapper.parse(app.words("entryPoint"));
        if (inEntryPoint.isPresent()) {
            app.setWords("entryPoint", inEntryPoint.get().with(envFiles).words());
        } else if (!Wrapper.of(app).orElseThrow().envFiles().containsAll(envFiles)) {
            throw new UserError(app.name() + " calls the hook in its own way; add --env-file "
                    + String.join(" and ", envFiles) + " there");
        }
    }

    /** Setting an entry point drops the image's CMD as well as its ENTRYPOINT, so both must be known. */
    private List<String> fromImage(Container app) {
        boolean needsCommand = app.words("command").isEmpty();
        if (entryPoint == null || (needsCommand && command == null)) {
            throw new UserError("to wrap %s, give its image's %s, as shown by %s; or add --no-wrap"
                    .formatted(app.name(), needsCommand ? "--entry-point and --command" : "--entry-point", INSPECT));
        }
        List<String> imageCommand = command == null ? List.of() : words("--command", command);
        if (needsCommand && !imageCommand.isEmpty()) {
            app.setWords("command", imageCommand);
        }
        return words("--entry-point", entryPoint);
    }

    private static List<String> words(String option, String text) {
        return Json.tree(text)
                .filter(json ->
                        json.isNull() || (json.isArray() && json.valueStream().allMatch(JsonNode::isTextual)))
                .map(json -> json.valueStream().map(JsonNode::asText).toList())
                .orElseThrow(() -> new UserError(
                        option + " takes a JSON array of strings, like '[\"java\", \"-jar\", \"/app.jar\"]'"));
    }
}
