package io.leasewatch.cli.report;

import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.scan.Gap;
import io.leasewatch.core.scan.Place;
import io.leasewatch.core.text.Words;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names services and gaps. With several accounts and Regions, each name says where it is. */
public record Names(List<Place> places) {
    static Names in(Report report) {
        return new Names(
                report.places().isEmpty()
                        ? List.of(new Place(report.account(), report.region(), null, null, null, report.mode(), null))
                        : report.places());
    }

    public String of(Place.OfTask task) {
        return Text.service(task.cluster(), task.service())
                + (places.size() > 1 ? " (" + task.account() + " " + task.region() + ")" : "");
    }

    /** Such as "Not read in prod: AWS denies ecs:ListTasks". */
    public String of(Gap gap) {
        String where = Stream.of(
                        gap.cluster().equals(Gap.EVERY_CLUSTER) ? null : gap.cluster(), gap.account(), gap.region())
                .filter(Objects::nonNull)
                .collect(Collectors.joining(" "));
        return "Not read" + (where.isEmpty() ? "" : " in " + where) + ": " + gap.detail();
    }

    /** The places that were read, such as "123456789012 (us-east-1, eu-west-1), 210987654321 (us-east-1)". */
    public String read() {
        List<Place> read =
                places.stream().filter(place -> place.unread() == null).toList();
        if (read.size() == 1) {
            return read.get(0).toString();
        }
        return Groups.by(read, place -> String.valueOf(place.account())).entrySet().stream()
                .map(account -> account.getKey()
                        + account.getValue().stream().map(Place::region).collect(Collectors.joining(", ", " (", ")")))
                .collect(Collectors.joining(", "));
    }

    Optional<Place> placeOf(Place.OfTask task) {
        return places.stream()
                .filter(place -> places.size() == 1 || place.has(task))
                .findFirst();
    }

    /**
     * Adds the options that send a command to this task's place from any shell. The role that the audit assumed can
     * change nothing, so it is left out; {@code --account} then stops the command if the credentials are another account's.
     */
    String command(String command, Place.OfTask task) {
        return placeOf(task)
                .map(place -> {
                    boolean ours = command.startsWith("leasewatch ");
                    return command
                            + (ours ? option("--stack", place.stack()) + option("--table", place.table()) : "")
                            + option("--region", place.region())
                            + option("--profile", place.profile())
                            + (ours && places.size() > 1 ? option("--account", place.account()) : "");
                })
                .orElse(command);
    }

    private static String option(String name, @Nullable String value) {
        return value == null ? "" : " " + name + " " + Words.forShell(value);
    }
}
