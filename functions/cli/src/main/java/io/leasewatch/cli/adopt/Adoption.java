package io.leasewatch.cli.adopt;

import io.leasewatch.cli.adopt.RenderedFile.Sources;
import io.leasewatch.core.UserError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out what adopting, or undoing, would change. It writes nothing, and goes on past a refusal to find them all. */
public final class Adoption {
    private final boolean undo;
    private final @Nullable Boolean followToken;
    private final Map<Path, Change> changes = new LinkedHashMap<>();
    private final Map<Path, String> wanted = new HashMap<>();
    private final List<RenderedFile> files = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final List<String> refusals = new ArrayList<>();

    /** @param followToken null to keep what an earlier run chose */
    Adoption(boolean undo, @Nullable Boolean followToken) {
        this.undo = undo;
        this.followToken = followToken;
    }

    /** The files that one Agent renders, from its configuration's files or folders. */
    public static List<RenderedFile> filesOf(List<Path> configurations, SourceMap sources) {
        var adoption = new Adoption(false, null);
        adoption.addConfigurations(configurations, sources);
        if (!adoption.refusals.isEmpty()) {
            throw new UserError(adoption.refusals.get(0));
        }
        return adoption.files;
    }

    void addConfigurations(List<Path> paths, SourceMap sources) {
        paths.stream().flatMap(Adoption::expand).distinct().forEach(path -> {
            TextFile file = TextFile.configuration(path);
            noteRefusal(path::toString, () -> addConfiguration(file, sources));
        });
        if (files.isEmpty() && refusals.isEmpty()) {
            throw new UserError("there is no template stanza in " + paths.get(0) + "; give the Agent's configuration,"
                    + " or adopt one template with: leasewatch adopt TEMPLATE --destination FILE");
        }
    }

    void addTemplate(Path path, Target target) {
        TextFile file = TextFile.template(path);
        noteRefusal(
                path::toString,
                () -> want(file, rewrite(file.text(), target.destination(), target.delimiters(), () -> target)));
    }

    List<Change> changes() {
        return List.copyOf(changes.values());
    }

    List<RenderedFile> files() {
        return files;
    }

    List<String> warnings() {
        return warnings;
    }

    List<String> refusals() {
        return refusals;
    }

    private void addConfiguration(TextFile file, SourceMap sources) {
        var edits = new Edits(file.text());
        for (Stanza stanza : Stanza.allIn(file.text())) {
            noteRefusal(
                    () -> file.path() + ":"
                            + Edits.lineAt(file.text(), stanza.block().start())
                            + stanza.source().map(source -> " (" + source + ")").orElse(""),
                    () -> addStanza(stanza, file, edits, sources));
        }
        want(file, edits.apply());
    }

    private void addStanza(Stanza stanza, TextFile configuration, Edits edits, SourceMap sources) {
        Optional<Hcl.Scalar> inline = stanza.contents();
        if (inline.isEmpty()) {
            TextFile file = TextFile.template(sources.find(stanza.source().orElseThrow(), configuration.path()));
            want(file, rewrite(file.text(), stanza.destination(), stanza.delimiters(), stanza::target));
            return;
        }
        Hcl.Scalar old = inline.get();
        String text = rewrite(old.text(), stanza.destination(), stanza.delimiters(), stanza::target);
        if (!text.equals(old.text())) {
            boolean adopted = !Template.read(text, stanza.delimiters()).text().equals(text);
            edits.replace(old.start(), old.end(), HclStrings.replacement(configuration.text(), old, text, adopted));
        }
    }

    /** Gives the saved text itself if nothing needs to change. The target is asked for only if it is needed. */
    private String rewrite(String saved, String destination, Delimiters delimiters, Supplier<Target> target) {
        Template template = Template.read(saved, delimiters);
        if (undo || !template.readsVault() || template.writesSources()) {
            Sources sources = template.writesSources() ? Sources.OWN : Sources.NONE;
            files.add(new RenderedFile(destination, template.text().equals(saved) ? sources : Sources.NEEDS_ADOPTING));
            return template.text();
        }
        String adopted = template.adopted(target.get(), followToken == null ? template.followedToken() : followToken);
        // The footer trims the white space after it, and Git or an editor may have changed its line ends.
        boolean same = comparable(adopted).equals(comparable(saved));
        files.add(new RenderedFile(destination, same ? Sources.ADOPTED : Sources.NEEDS_ADOPTING));
        template.warnings().forEach(warning -> warnings.add(destination + ": " + warning));
        return same ? saved : adopted;
    }

    private static String comparable(String text) {
        return text.stripTrailing().replace("\r\n", "\n");
    }

    private void want(TextFile file, String text) {
        String other = wanted.putIfAbsent(file.real(), text);
        if (other != null && !other.equals(text)) {
            throw new UserError(file.path() + " is rendered to two destinations, and a template can write the sources"
                    + " file of only one; give each destination its own copy");
        }
        if (!text.equals(file.text())) {
            changes.put(file.real(), new Change(file, text));
        }
    }

    private void noteRefusal(Supplier<String> place, Runnable step) {
        try {
            step.run();
        } catch (UserError e) {
            refusals.add(place.get() + ": " + e.getMessage());
        }
    }

    /** A folder stands for the files that the Agent would load from it. */
    private static Stream<Path> expand(Path path) {
        if (!Files.isDirectory(path)) {
            return Stream.of(path);
        }
        try (Stream<Path> children = Files.list(path)) {
            return children
                    .filter(child -> child.getFileName().toString().matches("[^.#].*\\.(hcl|json)"))
                    .filter(Files::isRegularFile)
                    .sorted()
                    .toList()
                    .stream();
        } catch (IOException e) {
            throw new UserError(path + " can't be listed; give a folder that you may read");
        }
    }
}
