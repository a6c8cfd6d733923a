package io.leasewatch.core.fleet;

/** What ECR says of one tag or digest. */
public sealed interface EcrAnswer {
    /**
     * The image can be pulled.
     *
     * @param index whether the digest is that of a list of images, one for each platform
     * @param cache whether the repository may be a pull-through cache, whose next pull can move the tag
     */
    record Found(String digest, boolean index, boolean cache) implements EcrAnswer {}

    /** The image or its repository is deleted or archived, so a pull would fail. */
    record Missing() implements EcrAnswer {}

    /** ECR can't tell us, and asking again would not help. For example, we lack the right to ask. */
    record Unknowable(String why) implements EcrAnswer {}

    /** ECR did not answer this time. */
    record Unanswered(String why) implements EcrAnswer {}
}
