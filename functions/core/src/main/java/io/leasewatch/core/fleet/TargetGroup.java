package io.leasewatch.core.fleet;

/** A target group of Elastic Load Balancing or of VPC Lattice. */
public record TargetGroup(String arn) {
    public boolean lattice() {
        return arn.contains(":vpc-lattice:");
    }
}
