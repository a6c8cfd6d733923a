package io.leasewatch.core.world;

import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** One secret in one task: what the Agent rendered, what the app loaded, and what the hook noted of that. */
public final class SecretFile {
    public final Secret secret;
    public Value rendered;
    public Value loaded;
    public Value noted;

    private final Value first;
    private final Instant firstAt;
    private Instant renderedAt;
    private Instant notedAt;

    SecretFile(Secret secret, Value value, Instant now) {
        this.secret = secret;
        first = value;
        firstAt = now;
        render(value, now);
        loaded = value;
        note(now);
    }

    /** The Agent leaves a file alone if its content is the same, and writes only its sources. */
    void render(Value value, Instant now) {
        if (rendered == null || !rendered.sameContent(value)) {
            renderedAt = now;
        }
        rendered = value;
    }

    void note(Instant now) {
        noted = loaded;
        notedAt = now;
    }

    String json(boolean env, Function<Value, List<String>> sources) {
        return "{\"path\":\"" + secret.file() + "\",\"rendered\":{" + json(rendered, renderedAt, sources)
                + "},\"first\":{"
                + json(first, firstAt, sources) + "},\"loads\":[{\"by\":\"app\"," + (env ? "\"env\":true," : "")
                + json(noted, notedAt, sources) + "}]}";
    }

    private String json(Value value, Instant at, Function<Value, List<String>> sources) {
        String lines =
                sources.apply(value).stream().map(line -> '"' + line + '"').collect(Collectors.joining(","));
        return "\"digest\":\"" + value.digest() + "\",\"at\":" + at.getEpochSecond() + ",\"changed\":"
                + !value.sameContent(rendered) + ",\"sources\":[" + lines + "]";
    }
}
