package io.leasewatch.core.scan;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One Region of one account, as a report names it.
 *
 * @param account absent if the credentials failed before it was known
 * @param profile the AWS profile, if the operator named one
 * @param mode {@code observe} or {@code enforce}, if a stack's was read
 * @param unread why nothing is known of it
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Place(
        @Nullable String account,
        @Nullable String region,
        @Nullable String profile,
        @Nullable String stack,
        @Nullable String table,
        @Nullable String mode,
        @Nullable String unread) {

    /** Something that is known by a task's ARN, which says where it is. */
    public interface OfTask {
        String cluster();

        @Nullable
        String service();

        String taskArn();

        @JsonProperty(access = JsonProperty.Access.READ_ONLY)
        default @Nullable String account() {
            return part(4);
        }

        @JsonProperty(access = JsonProperty.Access.READ_ONLY)
        default @Nullable String region() {
            return part(3);
        }

        private @Nullable String part(int index) {
            String[] parts = taskArn().split(":", 6);
            return parts.length == 6 ? parts[index] : null;
        }
    }

    public Place in(@Nullable String stackMode) {
        return new Place(account, region, profile, stack, table, stackMode, unread);
    }

    public Place unreadBecause(String why) {
        return new Place(account, region, profile, stack, table, mode, why);
    }

    public boolean has(OfTask task) {
        return has(task.taskArn());
    }

    public boolean has(String taskArn) {
        return taskArn.contains(":" + region + ":" + account + ":");
    }

    /** The gaps of every place's report, each saying where it is, after one for each place that could not be read. */
    public static <R> List<Gap> gaps(List<Place> places, Map<Place, R> reports, Function<R, List<Gap>> gapsOf) {
        List<Gap> gaps = new ArrayList<>();
        for (Place place : places) {
            if (place.unread != null) {
                gaps.add(place.locate(new Gap(Gap.EVERY_CLUSTER, place.unread)));
            }
        }
        reports.forEach((place, report) ->
                gapsOf.apply(report).forEach(gap -> gaps.add(places.size() > 1 ? place.locate(gap) : gap)));
        return gaps;
    }

    private Gap locate(Gap gap) {
        return new Gap(gap.cluster(), gap.detail(), account, region);
    }

    /** Such as {@code 123456789012 eu-west-1}. */
    @Override
    public String toString() {
        return Stream.of(account == null && profile != null ? "profile " + profile : account, region)
                .filter(Objects::nonNull)
                .collect(Collectors.joining(" "));
    }
}
