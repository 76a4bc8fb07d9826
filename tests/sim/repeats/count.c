// Counts the launches that really ran. The simulator does not see this file's variable.
void count_launch(void);
int launches_counted(void);

static int launches;

void count_launch(void)
{
    launches++;
}

// Since the last call.
int launches_counted(void)
{
    const int count = launches;
    launches = 0;
    return count;
}
