package io.leasewatch.adapters.injected;

import io.leasewatch.adapters.aws.AwsErrors;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.source.Answer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ssm.SsmClient;
import software.amazon.awssdk.services.ssm.model.DescribeParametersRequest;
import software.amazon.awssdk.services.ssm.model.ParameterMetadata;

/** One sweep's questions to Parameter Store, which answers only a few calls a second but fifty names a call. */
final class Parameters {
    private static final int NAMES_A_CALL = 50;

    /** The selector is a version, a label, or empty. */
    record Reference(String region, String name, @Nullable String arn, String selector) {
        /** AWS's public parameters, and references to secrets, are in no account's list. */
        boolean listable() {
            return !name.startsWith("/aws/");
        }

        /** An ARN does not say whether a name without a hierarchy starts with a slash. */
        List<String> spellings() {
            return name.lastIndexOf('/') > 0
                    ? List.of(name)
                    : List.of("/" + name.replace("/", ""), name.replace("/", ""));
        }
    }

    private final Function<String, SsmClient> clients;
    private final Set<Reference> expected = new LinkedHashSet<>();
    private final Map<Reference, Optional<ParameterMetadata>> described = new HashMap<>();
    /** By Region. Asking again for each parameter would spend the sweep on a service that is throttling us. */
    private final Map<String, Unavailable> failures = new HashMap<>();

    Parameters(Function<String, SsmClient> clients) {
        this.clients = clients;
    }

    synchronized void expect(Reference reference) {
        expected.add(reference);
    }

    synchronized Answer ask(Reference reference) {
        if (!reference.listable()) {
            return new Answer.Untold("AWS's public parameters have no metadata that we may list");
        }
        if (!described.containsKey(reference)) {
            describeWithOthers(reference);
        }
        ParameterMetadata parameter = described
                .getOrDefault(reference, Optional.empty())
                .or(() -> shared(reference))
                .orElse(null);
        if (parameter == null) {
            return Answer.Absent.ofPath();
        }
        if (!reference.selector().isEmpty()) {
            return reference.selector().matches("\\d+")
                    ? new Answer.Pinned()
                    : new Answer.Untold(
                            "only a call that returns the value shows where a label points; refer to the parameter, or to a version");
        }
        Instant changed = parameter.lastModifiedDate();
        String name = Objects.requireNonNullElse(parameter.arn(), "ssm:" + reference.region() + ":" + parameter.name());
        // The number starts again when a parameter is deleted and made anew.
        return new Answer.Current(name, parameter.version() + "@" + changed, "", changed, changed, false, false);
    }

    private void describeWithOthers(Reference reference) {
        List<Reference> batch = Stream.concat(
                        Stream.of(reference),
                        expected.stream()
                                .filter(other ->
                                        other.region().equals(reference.region()) && !described.containsKey(other)))
                .distinct()
                .limit(NAMES_A_CALL / 2)
                .toList();
        List<ParameterMetadata> found = describe(
                reference.region(),
                batch.stream().map(Reference::spellings).distinct().toList(),
                false);
        for (Reference each : batch) {
            expected.remove(each);
            described.put(
                    each,
                    found.stream()
                            .filter(parameter -> each.spellings().contains(parameter.name())
                                    && (each.arn() == null
                                            || parameter.arn() == null
                                            || parameter.arn().equals(each.arn())))
                            .findFirst());
        }
    }

    /** Another account's parameter is listed only among the shared ones, by its ARN. */
    private Optional<ParameterMetadata> shared(Reference reference) {
        return reference.arn() == null
                ? Optional.empty()
                : describe(reference.region(), List.of(List.of(reference.arn())), true).stream()
                        .findFirst();
    }

    /** A filtered listing may go on through many empty pages, so it is left once each parameter has shown. */
    private List<ParameterMetadata> describe(String region, List<List<String>> spellings, boolean shared) {
        Unavailable earlier = failures.get(region);
        if (earlier != null) {
            throw earlier;
        }
        List<String> names = spellings.stream().flatMap(List::stream).distinct().toList();
        var request = DescribeParametersRequest.builder()
                .maxResults(NAMES_A_CALL)
                .shared(shared ? true : null)
                .parameterFilters(filter -> filter.key("Name").option("Equals").values(names))
                .build();
        try {
            return AwsErrors.call("ssm:DescribeParameters", () -> {
                List<ParameterMetadata> found = new ArrayList<>();
                var pages = clients.apply(region)
                        .describeParametersPaginator(request)
                        .iterator();
                while (!covers(found, spellings) && pages.hasNext()) {
                    found.addAll(pages.next().parameters());
                }
                return found;
            });
        } catch (Unavailable e) {
            if (!shared) {
                failures.put(region, e);
            }
            throw e;
        }
    }

    private static boolean covers(List<ParameterMetadata> found, List<List<String>> spellings) {
        return spellings.stream()
                .allMatch(each -> found.stream().anyMatch(parameter -> each.contains(parameter.name())));
    }
}
