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
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out what adopting, or undoing, would change. It writes nothing, and goes on past a refusal to find them all. */
public final class Adoption {
    private record Configuration(TextFile file, Hcl.Block root) {
        boolean logsIn() {
            return root.blocks("auto_auth").findAny().isPresent();
        }
    }

    /** A template, the stanzas that render it, and what takes its new text. */
    private record Rewrite(List<Use> uses, Consumer<String> save) {}

    private final boolean undo;
    private final @Nullable TokenLookup lookup;
    private final List<Rewrite> rewrites = new ArrayList<>();
    private final Map<Path, Rewrite> templateFiles = new HashMap<>();
    private final List<Change> changes = new ArrayList<>();
    private final List<RenderedFile> files = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final List<String> refusals = new ArrayList<>();

    /** @param lookup null to keep what the user chose in an earlier run, or else to work it out */
    Adoption(boolean undo, @Nullable TokenLookup lookup) {
        this.undo = undo;
        this.lookup = lookup;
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

    /** The files are one Agent's, unless several of them log in. Then each is an Agent of its own. */
    void addConfigurations(List<Path> paths, SourceMap sources) {
        List<Configuration> all = new ArrayList<>();
        paths.stream().flatMap(Adoption::expand).distinct().forEach(path -> {
            TextFile file = TextFile.configuration(path);
            noteRefusal(path.toString(), () -> all.add(new Configuration(file, HclReader.read(file.text()))));
        });
        boolean several = all.stream().filter(Configuration::logsIn).count() > 1;
        Map<TextFile, Edits> inline = new LinkedHashMap<>();
        for (List<Configuration> own : several ? all.stream().map(List::of).toList() : List.of(all)) {
            var agent = new Agent(
                    AgentSettings.of(own.stream().map(Configuration::root).toList()));
            for (Configuration each : own) {
                Edits edits = inline.computeIfAbsent(each.file(), file -> new Edits(file.text()));
                noteRefusal(
                        each.file().path().toString(),
                        () -> Stanza.allIn(each.root())
                                .forEach(stanza -> addStanza(stanza, each.file(), edits, agent, sources)));
            }
            warnings.addAll(undo ? List.of() : agent.splitPairs());
        }
        rewriteAll();
        inline.forEach((file, edits) -> noteRefusal(file.path().toString(), () -> save(file, edits.apply())));
        if (files.isEmpty() && refusals.isEmpty()) {
            throw new UserError("there is no template stanza in " + paths.get(0) + "; give the Agent's configuration,"
                    + " or adopt one template with: leasewatch adopt TEMPLATE --destination FILE");
        }
    }

    void addTemplate(Path path, Target target) {
        TextFile file = TextFile.template(path);
        noteRefusal(path.toString(), () -> {
            Template template = Template.read(file.text(), target.delimiters());
            var agent = new Agent(AgentSettings.UNKNOWN);
            add(new Use(path.toString(), file.text(), template, target.destination(), () -> target, agent), of(file));
        });
        rewriteAll();
    }

    List<Change> changes() {
        return changes;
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

    private void addStanza(Stanza stanza, TextFile configuration, Edits edits, Agent agent, SourceMap sources) {
        String place = configuration.path() + ":"
                + Edits.lineAt(configuration.text(), stanza.block().start())
                + stanza.source().map(source -> " (" + source + ")").orElse("");
        noteRefusal(place, () -> {
            Hcl.Scalar old = stanza.contents().orElse(null);
            String saved;
            Rewrite rewrite;
            if (old == null) {
                TextFile file = TextFile.template(sources.find(stanza.source().orElseThrow(), configuration.path()));
                saved = file.text();
                rewrite = of(file);
            } else {
                saved = old.text();
                rewrite = new Rewrite(new ArrayList<>(), text -> {
                    boolean adopted =
                            !Template.read(text, stanza.delimiters()).text().equals(text);
                    edits.replace(
                            old.start(), old.end(), HclStrings.replacement(configuration.text(), old, text, adopted));
                });
            }
            Template template = Template.read(saved, stanza.delimiters());
            add(new Use(place, saved, template, stanza.destination(), stanza::target, agent), rewrite);
        });
    }

    private Rewrite of(TextFile file) {
        return templateFiles.computeIfAbsent(
                file.real(), unused -> new Rewrite(new ArrayList<>(), text -> save(file, text)));
    }

    private void add(Use use, Rewrite rewrite) {
        if (rewrite.uses().isEmpty()) {
            rewrites.add(rewrite);
        }
        rewrite.uses().add(use);
        use.agent().add(use);
    }

    private void rewriteAll() {
        for (Rewrite rewrite : rewrites) {
            List<Use> uses = rewrite.uses();
            noteRefusal(uses.get(uses.size() - 1).place(), () -> {
                String text = rewritten(uses);
                if (!text.equals(uses.get(0).saved())) {
                    rewrite.save().accept(text);
                }
            });
        }
    }

    /** Gives the saved text itself if nothing needs to change. */
    private String rewritten(List<Use> uses) {
        Template template = uses.get(0).template();
        String saved = uses.get(0).saved();
        List<String> destinations =
                uses.stream().map(Use::destination).distinct().toList();
        if (undo || !template.readsVault() || template.writesSources()) {
            Sources own = template.writesSources() ? Sources.OWN : Sources.NONE;
            Sources sources = template.text().equals(saved) ? own : Sources.NEEDS_ADOPTING;
            destinations.forEach(destination -> files.add(new RenderedFile(destination, sources)));
            return template.text();
        }
        AgentSettings settings = uses.stream()
                .map(use -> use.agent().settings())
                .reduce(AgentSettings::sharedWith)
                .orElseThrow();
        TokenLookup chosen = lookup(uses, settings);
        List<Target> targets = targets(uses);
        String footer = Footer.write(targets, settings, chosen);
        String adopted = template.adopted(footer);
        // The footer trims the white space after it, and Git or an editor may have changed its line ends.
        boolean same = comparable(adopted).equals(comparable(saved));
        boolean works = comparable(saved).startsWith(comparable(adopted).replace(comparable(footer), ""))
                && targets.stream().map(Footer::writeTo).allMatch(saved::contains);
        Sources sources = same ? Sources.ADOPTED : works ? Sources.OUTDATED : Sources.NEEDS_ADOPTING;
        for (String destination : destinations) {
            files.add(new RenderedFile(destination, sources));
            template.warnings().forEach(warning -> warnings.add(destination + ": " + warning));
            if (chosen == TokenLookup.LEFT_OUT && settings.role() == null) {
                warnings.add(destination + ": if it has a lease, the end of the Agent's token is unknown. The"
                        + " configuration names no role, and a template may change a file each time it runs."
                        + " If it may run every few minutes, add --follow-token");
            }
        }
        return same ? saved : adopted;
    }

    /** The role tells the token's end with no call to Vault, so the lookup is only for an Agent that names none. */
    private TokenLookup lookup(List<Use> uses, AgentSettings settings) {
        TokenLookup earlier = uses.get(0).template().lookup();
        if (lookup != null || earlier.chosen()) {
            return Objects.requireNonNullElse(lookup, earlier);
        }
        return settings.role() == null
                        && uses.stream().allMatch(use -> use.agent().mayRunTemplatesAgain())
                ? TokenLookup.IF_ALLOWED
                : TokenLookup.LEFT_OUT;
    }

    /** A template can't tell which stanza runs it, so each run writes the sources file of every destination. */
    private static List<Target> targets(List<Use> uses) {
        List<Target> targets =
                uses.stream().map(use -> use.target().get()).distinct().toList();
        boolean sameForEachAgent = uses.stream()
                .collect(Collectors.groupingBy(
                        Use::agent, Collectors.mapping(use -> use.target().get(), Collectors.toSet())))
                .values()
                .stream()
                .allMatch(own -> own.size() == targets.size());
        if (!sameForEachAgent) {
            throw needsCopies("two Agents render it differently");
        }
        if (targets.stream().map(Target::delimiters).distinct().count() > 1) {
            throw needsCopies("it is rendered with two kinds of delimiters");
        }
        if (targets.size() > 1 && uses.get(0).template().issuesCertificates()) {
            throw needsCopies("pkiCert gives each of its destinations another certificate");
        }
        return targets;
    }

    private static UserError needsCopies(String why) {
        return new UserError(why + ", so one template can't write the right sources file for each; give each"
                + " destination its own copy");
    }

    private static String comparable(String text) {
        return text.stripTrailing().replace("\r\n", "\n");
    }

    private void save(TextFile file, String text) {
        if (!text.equals(file.text())) {
            changes.add(new Change(file, text));
        }
    }

    private void noteRefusal(String place, Runnable step) {
        try {
            step.run();
        } catch (UserError e) {
            refusals.add(place + ": " + e.getMessage());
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
