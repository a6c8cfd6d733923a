package io.leasewatch.cli.account;

import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.UserError;
import io.leasewatch.core.audit.Pages;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.leak.Holders;
import io.leasewatch.core.leak.HoldersReport;
import io.leasewatch.core.scan.Place;
import io.leasewatch.core.vaultlog.VaultLog;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Looks at every place, as often as is needed, and gives one answer. A place that can't be read is a gap in it. */
public final class Looks {
    private final Places places;
    private final List<String> clusters;
    private final @Nullable VaultLog log;
    private final Map<Account, Optional<Look>> looks = new ConcurrentHashMap<>();
    private final Set<String> clustersFound = ConcurrentHashMap.newKeySet();

    /** The arguments are as for {@link Look#at}. */
    public Looks(Places places, List<String> clusters, @Nullable VaultLog log) {
        this.places = places;
        this.clusters = clusters;
        this.log = log;
    }

    public Report audit(Terminal terminal) {
        Map<Place, Report> reports = new LinkedHashMap<>();
        List<Place> where = terminal.during(
                this::status,
                () -> take(Look::audit, (account, report) -> {
                    Place place = account.place(report.account()).in(report.mode());
                    reports.put(place, report);
                    return place;
                }));
        return Pages.ofPlaces(where, reports);
    }

    public HoldersReport holders(Holders.Query query) {
        Map<Place, HoldersReport> reports = new LinkedHashMap<>();
        List<Place> where = take(look -> look.holders(query), (account, report) -> {
            Place place = account.identified();
            reports.put(place, report);
            return place;
        });
        return HoldersReport.ofPlaces(where, reports);
    }

    /** The same, with a line of progress. */
    public HoldersReport holders(Holders.Query query, Terminal terminal) {
        return terminal.during(this::status, () -> holders(query));
    }

    /** Hands on each answer, and returns all the places, with those that could not be read last. */
    private <T> List<Place> take(Function<Look, T> question, BiFunction<Account, T, Place> keep) {
        Places.Results<Optional<T>> results =
                places.ask(account -> lookAt(account).map(question));
        List<String> missing =
                clusters.stream().filter(name -> !clustersFound.contains(name)).toList();
        if (results.answers().values().stream().allMatch(Optional::isEmpty)
                || (!missing.isEmpty() && results.failures().isEmpty())) {
            throw new UserError(
                    "no account and Region that could be read has the cluster %s, or its stack does not watch it; check the name"
                            .formatted(Text.some(missing, 5)));
        }
        List<Place> where = new ArrayList<>();
        results.answers()
                .forEach((account, answer) -> where.add(
                        answer.map(value -> keep.apply(account, value)).orElseGet(account::place)));
        where.addAll(results.unread());
        return where;
    }

    /** Empty if the place has none of the clusters that were named. */
    private Optional<Look> lookAt(Account account) {
        Optional<Look> known = looks.get(account);
        if (known != null) {
            return known;
        }
        List<String> here = clusters.isEmpty() || !places.several() ? clusters : account.clustersAmong(clusters);
        clustersFound.addAll(here);
        Optional<Look> look =
                here.isEmpty() && !clusters.isEmpty() ? Optional.empty() : Optional.of(Look.at(account, here, log));
        looks.put(account, look);
        return look;
    }

    private String status() {
        int read = looks.values().stream()
                .flatMap(Optional::stream)
                .mapToInt(Look::tasksRead)
                .sum();
        return Look.status(read) + (places.several() ? "; " + places.progress() : "");
    }
}
