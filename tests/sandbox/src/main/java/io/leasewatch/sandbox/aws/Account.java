package io.leasewatch.sandbox.aws;

/** The account and Region where a sandbox begins, which is all that most tests use. */
public final class Account {
    public static final String ID = "123456789012";
    public static final String REGION = "us-east-1";

    private Account() {}

    /** The ARN of a regional resource, such as {@code arn("ecs", "cluster/prod")}. */
    public static String arn(String service, String resource) {
        return Place.FIRST.arn(service, resource);
    }

    /** The ARN of a role. */
    public static String roleArn(String name) {
        return Place.FIRST.roleArn(name);
    }
}
