package io.leasewatch.core.restart;

import io.leasewatch.core.state.Action;
import java.util.List;

/** The kinds of restart that leasewatch has. */
public final class RestartMethods {
    public static final RestartMethod FORCED_DEPLOYMENT = new ForcedDeployment();
    public static final RestartMethod PACED_STOPS = new PacedStops();
    public static final RestartMethod SURGE = new Surge();

    private static final List<RestartMethod> ALL = List.of(FORCED_DEPLOYMENT, PACED_STOPS, SURGE);

    private RestartMethods() {}

    /** @throws java.util.NoSuchElementException if the action replaces no task */
    public static RestartMethod of(Action action) {
        return ALL.stream()
                .filter(method -> method.action() == action)
                .findFirst()
                .orElseThrow();
    }

    /** Whether the action is a restart that {@linkplain RestartMethod#deploys deploys}. */
    public static boolean deploys(Action action) {
        return action.replacesTasks() && of(action).deploys();
    }
}
