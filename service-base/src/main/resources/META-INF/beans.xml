<!-- Has Quarkus look for beans in this module. -->
