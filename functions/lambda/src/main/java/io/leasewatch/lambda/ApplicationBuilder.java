package io.leasewatch.lambda;

import io.micronaut.context.DefaultApplicationContextBuilder;
import io.micronaut.context.env.Environment;
import io.micronaut.function.aws.MicronautLambdaContext;

/**
 * How the Micronaut application starts. Deduction is off, because it probes the network to learn which cloud this is.
 * Micronaut's builder for Lambda is not used: it builds every bean at the start, and each function is given only the
 * variables that its own beans need.
 */
public final class ApplicationBuilder extends DefaultApplicationContextBuilder {
    public ApplicationBuilder() {
        deduceEnvironment(false);
        deduceCloudEnvironment(false);
        environments(Environment.FUNCTION, MicronautLambdaContext.ENVIRONMENT_LAMBDA);
    }
}
