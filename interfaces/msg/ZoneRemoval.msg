# A call of the remove_zone service, mirrored so that bags hold it. The guard does not listen to the topic.
float64 time
string id
string name
