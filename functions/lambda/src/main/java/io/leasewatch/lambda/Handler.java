package io.leasewatch.lambda;

import com.amazonaws.services.lambda.runtime.Context;
import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.text.Json;
import io.micronaut.context.ApplicationContext;
import io.micronaut.context.ApplicationContextBuilder;
import io.micronaut.function.aws.MicronautRequestStreamHandler;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Clock;
import java.time.Duration;

/** Joins Lambda to one function of the Micronaut application. */
abstract class Handler extends MicronautRequestStreamHandler {
    /** Outside calls end this long before Lambda's timeout, so that the function can still write its log and metrics. */
    private static final Duration KEPT_BACK = Duration.ofMillis(400);

    private final Invocable<?> function;

    Handler(Class<? extends Invocable<?>> type) {
        this.function = applicationContext.getBean(type);
    }

    Handler(Class<? extends Invocable<?>> type, ApplicationContext application) {
        super(application);
        this.function = application.getBean(type);
    }

    @Override
    protected final ApplicationContextBuilder newApplicationContextBuilder() {
        return new ApplicationBuilder();
    }

    /** Micronaut's own decoding is not used, because its errors quote the event, and a receipt holds lease ids. */
    @Override
    protected final void execute(InputStream input, OutputStream output, Context context) throws IOException {
        Json.MAPPER.writeValue(output, invoke(function, input, context));
    }

    private static <E> Object invoke(Invocable<E> function, InputStream input, Context context) throws IOException {
        Duration time = Duration.ofMillis(context.getRemainingTimeInMillis()).minus(KEPT_BACK);
        Deadline deadline = Deadline.in(time, Clock.systemUTC());
        E event = Events.read(input, function.eventType());
        return deadline.call(() -> function.invoke(event, context));
    }
}
